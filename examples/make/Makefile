# Builds the example kernels. An edit to a header rebuilds exactly the modules that include it.
SPVC ?= spvc
KERNELS ?= ..

modules := matrix.spv reduction.spv filter.spv

all: $(modules)

%.spv: $(KERNELS)/%.cl
	$(SPVC) -target spirv64 $(CLFLAGS) -MMD -MP -o $@ $<

-include $(modules:.spv=.d)
