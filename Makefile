# Other names for the jobs of run.py, which `python run.py --help` lists.

PYTHON ?= python3
JOBS := play table test checks test-all deep fuzz lowest bench strength pyodide docs

.PHONY: $(JOBS)

$(JOBS):
	@$(PYTHON) run.py $@ $(GAME) $(MINUTES)
