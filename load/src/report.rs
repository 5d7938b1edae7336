//! The outcome of a run, for people and for programs.

use serde_json::{Map, Value};

#[derive(Default)]
pub struct Report {
    lines: Vec<String>,
    figures: Map<String, Value>,
}

impl Report {
    /// Adds a line, and the figures in it by their names in JSON.
    pub fn add(&mut self, line: String, figures: &[(&str, f64)]) {
        self.lines.push(line);
        self.figures.extend(figures.iter().map(|&(name, figure)| (name.into(), figure.into())));
    }

    pub fn print(self, json: bool) {
        if json {
            println!("{}", Value::Object(self.figures));
        } else {
            println!("{}", self.lines.join("\n"));
        }
    }
}
