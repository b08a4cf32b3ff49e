// args: --warn possible-fault

// case: a name that only another feature declares
@if(SHADOWS) const bias = 0.5;
@if(SOFT) const blur = bias * 2; // warning: possible-fault

// case: mended
@if(SHADOWS) const bias = 0.5;
@if(SOFT && SHADOWS) const blur = bias * 2;

// case: no choice of features declares it
@if(!SOFT) const bias = 0.5;
@if(SOFT) const blur = bias * 2; // error: undeclared-name
