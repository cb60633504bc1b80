//! The page's types are made from the protocol's, so that its type checker knows what a board sends.

use std::collections::BTreeSet;

use ts_rs::{Config, TS, TypeVisitor};

/// The declarations of some types, and of all that they hold.
struct Declarations(BTreeSet<String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && self.0.insert(format!("export {}\n", T::decl(&config).replace(" \n", "\n"))) {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_protocol() {
    let mut declarations = Declarations(BTreeSet::new());
    declarations.visit::<crate::frame::PageFrame>();
    declarations.visit::<crate::menu::MenuEntry>();
    let heading = "// Made from the viewer's Rust types by its test in protocol.rs. Do not edit.\n";
    let types = heading.to_owned() + &String::from_iter(declarations.0);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/protocol.d.ts");
    // A package has no page beside it.
    if std::fs::read_to_string(path).is_ok_and(|kept| kept != types) {
        std::fs::write(path, types).unwrap();
        panic!("web/protocol.d.ts was out of date, and has been written again");
    }
}
