importScripts("paint.js");

onmessage = ({ data: canvas }) => {
  canvas.width = 40;
  const paint = painter(canvas, 4);
  everyFrame(() => paint(0, 255, 0));
};
