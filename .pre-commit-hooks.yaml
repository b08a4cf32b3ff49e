- id: shaderval
  name: shaderval
  description: Validates SPIR-V, WGSL and DXIL shaders with the shaderval on your PATH.
  entry: shaderval check --force-exclude --format short
  language: system
  files: (?i)\.(spv|spvasm|wgsl|wesl|dxil|cso)$
  require_serial: true
