// Creates a pipeline with a default layout for each line of a file, on a device with the default limits of its level.
// Prints each one's error, or null. Arguments: the folder where `npm install webgpu` was run, the file, and
// shaderval's name for the device.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const [folder, list, name] = process.argv.slice(2);
const dawn = await import(pathToFileURL(createRequire(`${folder}/`).resolve('webgpu')));
// Dawn needs this object for as long as it runs.
globalThis.gpu = dawn.create(['backend=null']);
const adapter = await globalThis.gpu.requestAdapter({ featureLevel: name === 'webgpu-compat' ? 'compatibility' : 'core' });
const requiredFeatures = name === 'webgpu' ? ['shader-f16', 'clip-distances'] : [];
const device = await adapter.requestDevice({ requiredFeatures });

const errors = [];
for (const line of readFileSync(list, 'utf8').trim().split('\n')) {
  const { code, locations, target, constants, bindsCubeArray } = JSON.parse(line);
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  if (constants) {
    device.createComputePipeline({ layout: 'auto', compute: { module, constants } });
  } else {
    const attributes = locations.map((shaderLocation) => ({ format: 'float32', offset: 0, shaderLocation }));
    const targets = [...Array(target).fill(null), { format: 'r8unorm' }];
    const vertex = { module, buffers: [{ arrayStride: 4, attributes }] };
    device.createRenderPipeline({ layout: 'auto', vertex, fragment: { module, targets } });
  }
  // The compatibility mode creates such a pipeline, but nothing that could be bound to it.
  if (bindsCubeArray) {
    const usage = dawn.globals.GPUTextureUsage.TEXTURE_BINDING;
    device.createTexture({ size: [1, 1, 6], format: 'r8unorm', usage }).createView({ dimension: 'cube-array' });
  }
  errors.push((await device.popErrorScope())?.message.split('\n')[0] ?? null);
}
process.stdout.write(`\n${JSON.stringify(errors)}\n`, () => process.exit(0));
