// case: a chain
fn outer() { inner(); }
fn inner() {}

// case: recursion
fn outer() { inner(); } // error: cycle
fn inner() { outer(); }

// case: a struct in itself
struct Node { next: array<Node, 1> } // error: cycle
