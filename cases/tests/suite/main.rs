//! The built-in suite is whole, and a wrong case file is reported where it is wrong.

mod built_in;
mod mistakes;
