export default {
  workers: 1,
  timeout: 300_000,
  use: { launchOptions: { executablePath: process.env.BROWSER, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] } },
};
