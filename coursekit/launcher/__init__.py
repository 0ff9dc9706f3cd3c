"""Start JupyterLab with the course's own kernel, extension and connection."""

import os
from pathlib import Path


def start_jupyterlab(options: list[str]) -> None:
    # Otherwise a "python3" kernel installed for the user, without coursekit, could win over ours.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    # Both JupyterLab and RISE look for extensions in these folders, so nothing is installed.
    folders = [os.environ.get("JUPYTER_PATH"), str(Path(__file__).parent)]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, folders))
    # These settings switch off the add-ons that the extra `grading` brings with it.
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent / "config")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    from jupyterlab.labapp import LabApp

    connection = "coursekit.launcher.connection.QuickConnection"
    LabApp.launch_instance(
        [f"--ServerApp.kernel_websocket_connection_class={connection}", *options]
    )
