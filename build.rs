fn main() {
    // The embedding macro notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed=exercises");
    println!("cargo::rerun-if-changed=template");
}
