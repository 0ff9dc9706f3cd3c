// What the course changes in JupyterLab, for every notebook.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";

  function addStyle(page, rules) {
    page.head.appendChild(page.createElement("style")).textContent = rules;
  }

  // JupyterLab opens the links of an ordinary output in its own tabs, but not those of a widget.
  async function openSection(event, { resolver, linkHandler }) {
    const link = event.target.closest("a.ck-reread");
    if (!link) return;
    event.preventDefault();
    const [file, anchor] = link.getAttribute("href").split("#");
    const twin = document.body.appendChild(document.createElement("a"));
    linkHandler.handleLink(twin, decodeURIComponent(await resolver.resolveUrl(file)), anchor && `#${anchor}`);
    twin.click();
    twin.remove();
  }

  // A saved notebook names each lab's widget, which died with the kernel. JupyterLab would show
  // "model not found". The name is kept on saving, since a reloaded page finds the live lab by it.
  function showPicturesOfDeadLabs({ RenderMimeRegistry: { prototype } }) {
    const { createRenderer } = prototype;
    prototype.createRenderer = function (mimeType) {
      const renderer = createRenderer.call(this, mimeType);
      if (mimeType !== WIDGET) return renderer;
      const renderWidget = renderer.renderModel.bind(renderer);
      renderer.renderModel = async (output) => {
        const text = String(output.data["text/plain"]);
        const isLab = text.startsWith("Lab: ") && output.data["image/png"];
        const isPractice = String(output.data["text/html"]).includes("ck-recall");
        if (!isLab && !isPractice) return renderWidget(output);
        const picture = this.createRenderer(isLab ? "image/png" : "text/html");
        await picture.renderModel(output);
        if (isLab) picture.node.querySelector("img").alt = text.slice("Lab: ".length);
        else renderer.node.onclick = (event) => openSection(event, this);
        const fallBack = () => {
          if (renderer.isDisposed || renderer.widgets?.length) return;
          renderer.node.replaceChildren(picture.node);
          renderer.show();
        };
        const slow = setTimeout(fallBack, 1000); // with no kernel, the widget's loading never ends
        await renderWidget(output);
        clearTimeout(slow);
        fallBack();
      };
      return renderer;
    };
  }

  // The launcher serves a Chinese font, for machines that have none. It comes last in each list
  // of fonts, and is fetched only if a page shows Chinese that the others lack.
  async function addChineseFont() {
    const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const kinds = ["ui", "content", "code"];
    const each = (declare) => kinds.map(declare).join(";");
    const family = (kind) => (kind === "code" ? "ck-chinese-mono" : "ck-chinese");
    // In code and printed tables, a character is as wide as two letters.
    const face = (kind) => `
      @font-face {
        font-family: ${family(kind)};
        size-adjust: ${kind === "code" ? 120.4 : 100}%;
        src: local("Noto Sans CJK SC"), url("${config.baseUrl}static/NotoSansCJKsc-Regular.otf");
        unicode-range: U+2E80-9FFF, U+FF00-FFEF;
      }`;
    addStyle(document, `${face("ui")} ${face("code")}
      mjx-utext { font-family: MJXZERO, serif, ck-chinese !important }
      :root { ${each((kind) => `--ck-${kind}: var(--jp-${kind}-font-family)`)} }
      body { ${each((kind) => `--jp-${kind}-font-family: var(--ck-${kind}), ${family(kind)}`)} }`);
    // A menu that is drawn before the font arrives may keep its empty boxes.
    if (config.courseLanguage === "zh") await document.fonts.load("1em ck-chinese", "中").catch(() => {});
  }

  // The two methods through which JupyterLab loads an extension; `shared` holds its own modules.
  let shared;
  (window._JUPYTERLAB ??= {}).coursekit = {
    init: (modules) => void (shared = modules),
    async get() {
      const [rendermime] = Object.values(shared["@jupyterlab/rendermime"]);
      showPicturesOfDeadLabs((await rendermime.get())());
      await addChineseFont();
      return () => []; // no plug-ins
    },
  };
})();
