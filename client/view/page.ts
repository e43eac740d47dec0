interface PageResources {
  readonly script: string;
  readonly style: string;
  /** The origin from which the webview loads the extension's files. */
  readonly origin: string;
  readonly nonce: string;
}

/** The function view's page. It holds nothing from the file: that arrives in messages and is set as text. */
export function pageHtml({ script, style, origin, nonce }: PageResources): string {
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${origin}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${style}">
    <title>MIR function</title>
  </head>
  <body>
    <p id="empty" hidden>Put the cursor in a machine function.</p>
    <main hidden>
      <header>
        <h1></h1>
        <span id="summary"></span>
        <button id="zoom-out" aria-label="Zoom out">−</button>
        <button id="zoom-in" aria-label="Zoom in">+</button>
        <button id="zoom-fit">Fit</button>
      </header>
      <section id="graph" aria-label="Control-flow graph"></section>
      <section id="pressure" aria-label="Register pressure">
        <div id="occupancy"></div>
        <div id="legend"></div>
        <div id="plot"></div>
        <div id="readout"></div>
        <div id="values"></div>
      </section>
    </main>
    <script nonce="${nonce}" src="${script}"></script>
  </body>
</html>`;
}
