// case: deep import
import package::«33 × a::{»a«33 × }»; // error: deep-import

// case: mended
import package::a;

// case: long path
import package«340 × ::a»::b; // error: long-path

// case: mended
import package::b;
