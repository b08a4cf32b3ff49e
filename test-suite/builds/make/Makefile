SHADERVAL ?= shaderval
COMPILED := $(patsubst shaders/%,build/%.spv,$(wildcard shaders/*))

build/shaders.stamp: $(COMPILED)
	"$(SHADERVAL)" check --target-env vulkan1.3 --stamp $@ --depfile build/shaders.d $(COMPILED) prebuilt

build/%.spv: shaders/%
	mkdir -p build
	glslang -V -g -o $@ $<

-include build/shaders.d
