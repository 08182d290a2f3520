"""The server for Rust, and what it needs of Cargo."""
