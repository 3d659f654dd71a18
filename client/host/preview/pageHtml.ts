interface PageOptions {
  view: "chat" | "debug";
  /** The address of the folder that holds the bundles. */
  assets: string;
  /** That folder's origin, as a policy names it. */
  assetSource: string;
  nonce: string;
  remoteImages: boolean;
}

/** The empty page that a webview's script fills. No text from a project or a response is ever put here. */
export function pageHtml({ view, assets, assetSource, nonce, remoteImages }: PageOptions): string {
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${assetSource}`,
    `font-src ${assetSource}`,
    `img-src data:${remoteImages ? " https:" : ""}`,
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="referrer" content="no-referrer">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${assets}/${view}.css">
  </head>
  <body data-view="${view}"><script nonce="${nonce}" src="${assets}/${view}.js"></script></body>
</html>`;
}
