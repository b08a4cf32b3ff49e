//! The build script does all the work.
