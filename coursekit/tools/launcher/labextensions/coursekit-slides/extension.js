// Gives each notebook a toolbar button, and Alt+R, that present it as slides.
(() => {
  const here = document.currentScript.src;
  const COMMAND = "coursekit:present";
  const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path class="jp-icon3"
    fill="#616161" fill-rule="evenodd" d="M2 3h20v14h-9v2h4v2H7v-2h4v-2H2zm2 2v10h16V5zm6 2 5 3-5 3z"/></svg>`;

  // JupyterLab loads an extension through `init` and `get`; `shared` holds its own modules.
  let shared;
  const module = async (name) => (await Object.values(shared[`@jupyterlab/${name}`])[0].get())();

  async function activate(app) {
    const [{ CommandToolbarButton, LabIcon }, { CodeCell }, { Slideshow }, { say }] = await Promise.all([
      module("ui-components"),
      module("cells"),
      import(new URL("slideshow.js", here)),
      import(new URL("words.js", here)),
    ]);
    const look = { rel: "stylesheet", href: new URL("slides.css", here) };
    document.head.append(Object.assign(document.createElement("link"), look));

    const { commands, shell } = app;
    commands.addCommand(COMMAND, {
      label: say("Present as slides"),
      caption: say("Present as slides (Alt+R)"),
      icon: new LabIcon({ name: COMMAND, svgstr: ICON }),
      isEnabled: () => Boolean(shell.currentWidget?.content?.notebookConfig),
      execute() {
        const { content, context, sessionContext } = shell.currentWidget;
        // Unlike JupyterLab's own command, this leaves the caret where it is.
        new Slideshow(content, context.localPath, commands, (cell) => CodeCell.execute(cell, sessionContext));
      },
    });
    commands.addKeyBinding({ command: COMMAND, keys: ["Alt R"], selector: "body" });
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew({ toolbar }) {
        const button = new CommandToolbarButton({ commands, id: COMMAND, label: "" });
        if (!toolbar.insertAfter("cellType", COMMAND, button)) toolbar.addItem(COMMAND, button);
        return button;
      },
    });
  }

  (window._JUPYTERLAB ??= {})["coursekit-slides"] = {
    init: (modules) => void (shared = modules),
    get: async () => () => [{ id: "coursekit-slides:plugin", autoStart: true, activate }],
  };
})();
