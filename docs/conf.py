import sys
from pathlib import Path

from jupyter_client import KernelManager

import minitorch

sys.path.insert(0, str(Path(__file__).with_name("_ext")))

project = html_title = "minitorch"
release = minitorch.__version__
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx_copybutton",
    "sphinx_design",
    "source_links",
    "spec_pages",
    "tutorial_pages",
]
exclude_patterns = ["_build", "**/.ipynb_checkpoints"]

myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3

nb_execution_mode = "force"
nb_execution_show_tb = True  # a cell that fails is a warning, which -W makes an error
nb_merge_streams = True
nb_execution_timeout = 180
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the answer", "Hide the answer"
KernelManager.transport_encryption.default_value = "auto"  # or each kernel warns as it starts

autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_show_copyright = html_copy_source = False
copybutton_prompt_text, copybutton_prompt_is_regexp = r">>> |\.\.\. |\$ ", True
