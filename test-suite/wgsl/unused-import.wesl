// args: --warn unused-import

// case: nothing names it
import package::fog; // warning: unused-import

// case: a path under a condition does
import package::fog;
@if(false) const density = fog::DENSITY;
