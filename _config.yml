title: pacnotes
author: the pacnotes authors
copyright: "2027"

execute:
  execute_notebooks: "off"  # book/_ext/booksite/executing.py runs the pages, and keeps the results
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: pacnotes.tex

sphinx:
  local_extensions:
    booksite: book/_ext
  recursive_update: true
  config:
    extensions:  # in place of Jupyter Book's list, which adds thebe and folds of its own
      - booksite.overhead
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx.ext.intersphinx
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx_proof
      - sphinx_exercise
      - sphinx-mathjax-offline
      - booksite
    include_patterns: ["book/*.md"]
    exclude_patterns: [".*", _build, "book/_*", "**.ipynb_checkpoints"]
    language: en
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: code
    toc_object_entries: false
    myst_heading_anchors: 3
    myst_fence_as_directive: [api]
    copybutton_prompt_text: ">>> ?|\\.\\.\\.(?: |$)"  # copy an example without its prompts and output
    copybutton_prompt_is_regexp: true
    math_eqref_format: "({number})"
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: myst
    html_static_path: [book/_static]
    html_css_files: [book.css, calculator.css]
    html_js_files: [reading.js, explorer.js, calculator.js]
    html_title: "pacnotes: PAC learning, proved and run"
    html_copy_source: false
    templates_path: [book/_ext/templates]
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []  # the default gives two search boxes and a dead menu on phones
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
    latex_toplevel_sectioning: chapter
    latex_use_xindy: false
    latex_domain_indices: false
    latex_additional_files: [book/_ext/pacnotes-print.sty]
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      fncychap: ""
      fontpkg: ""
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      preamble: \usepackage{pacnotes-print}
    mathjax3_config:
      tex:
        packages: {"[-]": [noundefined]}  # so that an unknown macro is an error that tests can see
