# Every classifier on every sample, and one table that compares them: make -j -f batch.mk
WB ?= wb
OUT ?= results
DATA ?= iris vote glass diabetes
CLASSIFIERS ?= j48 nb knn

.DELETE_ON_ERROR:

all: $(OUT)/comparison.md $(foreach c,$(CLASSIFIERS),$(DATA:%=$(OUT)/$(c)/%.json))

# results/j48/iris.json: the folder names the classifier, and the file the data.
$(OUT)/%.json:
	@mkdir -p $(@D)
	$(WB) classify sample:$(*F) -e cfs -c $(*D) --jobs 1 -o $@ > $(@:.json=.txt)

$(OUT)/comparison.md:
	@mkdir -p $(@D)
	$(WB) compare $(DATA:%=sample:%) $(CLASSIFIERS:%=-c %) -e none -e cfs --cache $(OUT)/cache -o $@ -o $(@:.md=.tex)
