// For pages and workers alike.

/** Returns a function that fills the canvas with a colour, `draws` times over. */
globalThis.painter = (canvas, draws = 1) => {
  const gl = canvas.getContext("webgl");
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, "attribute vec4 corner; void main() { gl_Position = corner; }"],
    [gl.FRAGMENT_SHADER, "uniform lowp vec4 color; void main() { gl_FragColor = color; }"],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  const color = gl.getUniformLocation(program, "color");
  return (red, green, blue) => {
    gl.uniform4f(color, red / 255, green / 255, blue / 255, 1);
    for (let i = 0; i < draws; i++) gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
};

globalThis.everyFrame = (draw) => {
  let frame = 0;
  requestAnimationFrame(function loop() {
    draw(frame++);
    requestAnimationFrame(loop);
  });
};
