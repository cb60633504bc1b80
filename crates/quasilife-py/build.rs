//! Lets cargo link the module on macOS without maturin, as `./test` has it do.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
