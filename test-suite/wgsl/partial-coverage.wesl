// permutations: vary A B C D E, limit 20

// case: few of the features matter
@if(A) const a = 1;
@if(B && C) const b = 2;

// case: all 32 permutations differ
// warning: sampled-permutations
struct S { @if(A) a: u32, @if(B) b: u32, @if(C) c: u32, @if(D) d: u32, @if(E) e: u32, f: u32 }

// case: too many features
// permutations: vary «1001 × F# », limit 20
// error: permutation-table
