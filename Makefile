PYTHON ?= python3
PY := .venv/bin/python
ENV := .venv/.installed
BUILD := .venv/bin/jupyter-book build . --warningiserror --keep-going
LATEX := _build/print/_build/latex
TEX := latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended tex-gyre \
	fonts-texgyre fonts-texgyre-math fonts-dejavu-core fonts-noto-cjk
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: book test lint lab pdf preview format bench mutants seeds variants lowest clean

book: $(ENV)  ## the site, in _build/html
	$(BUILD)

test: $(ENV)
	$(MAKE) --jobs 2 lint book
	$(PY) -m pytest -n 2 --dist loadgroup -p tests.scheduling
	$(PY) -m pytest -n 2 --dist loadfile book --variant 1

lint: $(ENV)
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

lab: $(ENV)
	$(PY) -m jupyterlab book

pdf:  ## _build/pacnotes.pdf
	@command -v latexmk >/dev/null && command -v xelatex >/dev/null || { \
		echo "The PDF needs TeX. Install TeX Live or MacTeX; on Debian or Ubuntu:"; \
		echo "  sudo apt install $(TEX)"; exit 1; }
	$(MAKE) $(ENV)
	$(BUILD) --builder latex --path-output _build/print || { rm -rf _build/print; exit 1; }
	cd $(LATEX) && latexmk -quiet -pdf -dvi- -ps- -halt-on-error -interaction=nonstopmode pacnotes
	! grep "Missing character" $(LATEX)/pacnotes.log
	cp $(LATEX)/pacnotes.pdf _build/

bench: $(ENV)  ## speed and memory, beside baselines; ONLY=word runs some of them
	$(PY) -m benchmarks $(ONLY)

mutants: $(ENV)  ## plant slips one at a time, and report which check catches each
	$(PY) -m tests.mutants

seeds: $(ENV)  ## every notebook under 20 other seeds
	for seed in $$(seq 101 120); do \
		$(PY) -m pytest -q -n 2 --dist loadfile book --seed $$seed || exit 1; done

variants: $(ENV)  ## every chapter under the other parameters that tests/chapters lists for it
	for variant in 1 2 3; do \
		$(PY) -m pytest -q -n 2 --dist loadfile book --variant $$variant || exit 1; done

# Twice, because JupyterLab needs newer sliders than the package allows for Colab.
lowest: book  ## the tests, on the oldest version of each dependency that pyproject.toml allows
	$(call on_lowest,book) book pacnotes tests/package tests/site/test_build.py
	$(call on_lowest,course) tests/site/test_lab.py tests/course

on_lowest = .venv/bin/uv venv --quiet --clear --python $(PY) _build/lowest-$1 && \
	. _build/lowest-$1/bin/activate && \
	.venv/bin/uv pip install --quiet --resolution lowest-direct -e ".[book,test,$1]" && \
	python -m pytest -q -n 2 --dist loadfile

preview: $(ENV)  ## one page, built, tested and photographed: make preview PAGE=03
	$(PY) -m tests.preview "$(PAGE)"

format: $(ENV)
	$(PY) -m ruff format .
	$(PY) book/_ext/booksite/sources.py book/*.md

clean:
	rm -rf _build .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(ENV): requirements.txt pyproject.toml book/_lab/static/plugin.js
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pacnotes needs Python 3.11 or newer: try make PYTHON=python3.11")'
	test -x $(PY) || $(PYTHON) -m venv .venv
	$(PY) -m pip install --quiet -r requirements.txt
	touch $@

include assignments/course.mk
