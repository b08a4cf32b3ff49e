// case: declared later
const area = side * side;
const side = 4;

// case: misspelt
const side = 4;
const area = side * sied; // error: name

// case: a type as a value
const one = f32; // error: name
