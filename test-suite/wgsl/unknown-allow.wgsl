// args: --warn unknown-allow

// case: a misspelt rule
const a = 1; // shaderval: allow(uniformty) // warning: unknown-allow

// case: a rule that there is
const a = 1; // shaderval: allow(uniformity)
