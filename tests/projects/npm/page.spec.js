import { expect, test } from "afterimage/playwright";
import afterimage from "afterimage/vite";
import { build, createServer } from "vite";

async function serving(plugins, use) {
  const server = await (await createServer({ plugins, server: { host: "127.0.0.1" } })).listen();
  await use(server.resolvedUrls.local[0]).finally(() => server.close());
}

test("the page matches its baseline", ({ page }) =>
  serving([], async (address) => {
    await page.goto(`${address}page.html?red=${process.env.RED}`);
    await expect(page).toMatchCapture("point");
  }));

test("the plugin records in development, and leaves builds alone", async ({ browser }) => {
  await serving([afterimage({ button: true })], async (address) => {
    const page = await browser.newPage();
    await page.goto(`${address}page.html`);
    await page.getByRole("button", { name: "Capture" }).click();
    await expect(page.getByRole("status")).toHaveText("1 draw", { timeout: 60_000 });
  });
  const { output } = await build({ plugins: [afterimage()], build: { write: false, rollupOptions: { input: "page.html" } } });
  expect(output.map((file) => file.source ?? file.code).join()).not.toContain("afterimage");
});

test("the module records", ({ browser }) =>
  serving([], async (address) => {
    const page = await browser.newPage();
    await page.goto(`${address}module.html`);
    await expect(page).toHaveTitle("2 commands", { timeout: 60_000 });
  }));
