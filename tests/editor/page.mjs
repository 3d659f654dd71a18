// Shows a webview's bundle in plain Chromium, under its real policy, with the test in the extension's place.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import os from "node:os";
import path from "node:path";
import { transform } from "esbuild";
import { launchChromium, root } from "./harness.mjs";

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf" };

async function importTypeScript(file) {
  const { code } = await transform(await readFile(path.join(root, file), "utf8"), { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

export async function servePages() {
  const out = await mkdtemp(path.join(os.tmpdir(), "cuelight-pages-"));
  execFileSync(process.execPath, [path.join(root, "client/build.mjs"), out]);
  const { pageHtml } = await importTypeScript("client/host/preview/pageHtml.ts");
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, assets);
    const type = TYPES[path.extname(pathname)];
    const options = { view: pathname.slice(1), assets, assetSource: assets, nonce: "test" };
    response.setHeader("Content-Type", type ?? "text/html");
    response.end(
      type
        ? await readFile(path.join(out, "webview", pathname))
        : pageHtml({ ...options, remoteImages: searchParams.has("live") }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const assets = `http://127.0.0.1:${server.address().port}`;
  const browser = await launchChromium();

  /** `calls()` gives what the page asked of the extension. `outside` lists its requests to other hosts, which are all stopped. */
  async function open(view, { live = false, viewport = { width: 900, height: 700 } } = {}) {
    const page = await browser.newPage({ viewport });
    const outside = [];
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.route(
      (url) => url.origin !== assets,
      (route) => {
        outside.push(route.request().url());
        return route.abort();
      },
    );
    await page.addInitScript(() => {
      window.sent = [];
      window.acquireVsCodeApi = () => ({
        postMessage: (message) => window.sent.push(message),
        getState() {},
        setState() {},
      });
    });
    await page.goto(`${assets}/${view}${live ? "?live" : ""}`);
    return {
      page,
      outside,
      errors,
      post: (data) =>
        page.evaluate(
          (json) => window.dispatchEvent(new MessageEvent("message", { data: JSON.parse(json) })),
          JSON.stringify(data),
        ),
      calls: () =>
        page.evaluate(() => window.sent.filter(({ name }) => name).map(({ name, args }) => [name, ...args])),
    };
  }

  async function close() {
    await browser.close();
    server.close();
    await rm(out, { recursive: true });
  }

  return { open, close };
}
