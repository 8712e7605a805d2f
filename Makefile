PYTHON ?= python3
SOURCES := $(shell find workbench -name '*.py' -o -name '*.pxd')
READY := .venv/built
PYTEST := pytest -q -n auto
# Without the kernels, which $(READY) compiles once, and again only where they were edited.
INSTALL := WB_NO_KERNELS=1 .venv/bin/pip install --quiet --no-build-isolation --editable

.PHONY: demo setup test test-checked test-sanitized test-oldest test-wheel lint docs experiments bench bench-scaling dist clean

demo: $(READY)
	.venv/bin/wb select sample:credit-g -c j48

setup: $(READY) .venv/with-dev

test: $(READY) .venv/with-test
	.venv/bin/$(PYTEST)

# The same suite, on a second build whose kernels check their indices.
test-checked: $(READY) .venv/with-test
	WB_BOUNDS_CHECKS=1 .venv/bin/python setup.py --quiet build --build-lib build/checked/lib
	PYTHONPATH="$(CURDIR)/build/checked/lib" .venv/bin/$(PYTEST)

# The same suite, or the paths in ARGS, on kernels built with GCC's ASan and UBSan, which also see raw pointers.
# ASan reserves terabytes of address space, so it cannot start under ulimit -v.
test-sanitized: $(READY) .venv/with-test
	WB_SANITIZE=1 .venv/bin/python setup.py --quiet build --build-base build/sanitized --build-lib build/sanitized/lib
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
	PYTHONPATH="$(CURDIR)/build/sanitized/lib" .venv/bin/$(PYTEST) --capture=sys -k 'not ulimit' $(ARGS)

# The same suite, on the lowest versions that pyproject.toml allows.
test-oldest: .venv-tools/installed
	.venv-tools/bin/uv venv --quiet --clear .venv-oldest
	.venv-tools/bin/uv pip install --quiet --python .venv-oldest --resolution lowest-direct '.[test]'
	.venv-oldest/bin/$(PYTEST)

# The wheel, built from the sdist, in a clean environment with no compiler, away from the checkout.
test-wheel: dist
	cd "$$(mktemp -d)" && $(PYTHON) -m venv clean \
	&& clean/bin/pip install --quiet --only-binary wb-workbench "$(CURDIR)"/dist/*.whl \
	&& clean/bin/wb select sample:vote -c j48 && rm -r "$$PWD"

lint: $(READY) .venv/with-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

docs: $(READY) .venv/with-test
	.venv/bin/python docs/generate.py

experiments: $(READY)
	$(MAKE) -f docs/batch.mk WB=.venv/bin/wb

bench: $(READY) .venv/with-test .venv-peers/installed
	.venv/bin/python benchmarks/race.py $(ARGS)
	.venv/bin/python benchmarks/cliffs.py
	.venv/bin/python benchmarks/learners.py
	.venv/bin/python benchmarks/selection.py $(ARGS)
	.venv/bin/python benchmarks/sparse_data.py

bench-scaling: $(READY) .venv/with-test
	.venv/bin/python benchmarks/scaling.py $(ARGS)

dist: .venv-tools/installed
	rm -rf dist build/wheel
	.venv-tools/bin/python -m build --quiet --outdir build/wheel
	PATH="$(CURDIR)/.venv-tools/bin:$$PATH" auditwheel repair --strip --wheel-dir dist build/wheel/*.whl
	mv build/wheel/*.tar.gz dist

clean:
	rm -rf .venv .venv-* build dist results *.egg-info
	find workbench -name '*.so' -delete

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet 'setuptools>=77' 'Cython>=3.1'
	$(INSTALL) .
	touch $@

# An extra of pyproject.toml.
.venv/with-%: .venv/installed
	$(INSTALL) '.[$*]'
	touch $@

$(READY): .venv/installed setup.py $(SOURCES)
	.venv/bin/python setup.py --quiet build_ext --inplace
	touch $@

.venv-tools/installed:
	$(PYTHON) -m venv .venv-tools
	.venv-tools/bin/pip install --quiet auditwheel build patchelf uv
	touch $@

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	.venv-peers/bin/pip install --quiet --no-deps --upgrade --target .venv-peers/weka python-weka-wrapper3==0.3.3
	touch $@
