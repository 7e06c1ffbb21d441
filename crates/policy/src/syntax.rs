//! Takes a shell script apart. Only known syntax is accepted; the rest is reported as unclear.

use crate::heredoc;
use std::ops::ControlFlow;
use std::time::Instant;
use tree_sitter::{Node, ParseOptions, ParseState, Parser};

/// Scripts past these limits are unclear.
const MAX_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 200;
/// A broken pipeline takes the square of its length in time and memory, in one step that no deadline interrupts.
const MAX_BARS: usize = 1000;
/// Taking one out costs another parse, so further ones are left to the grammar.
const MAX_HEREDOCS: usize = 16;

#[derive(Clone)]
pub struct Word {
    /// As it was written.
    pub source: String,
    /// What the program gets, unless that takes expansion. A leading `~` that is to be expanded stays.
    pub value: Option<String>,
}

impl Word {
    pub fn is(&self, any: &[&str]) -> bool {
        self.value.as_deref().is_some_and(|value| any.contains(&value))
    }
}

/// The parts of a script, each substitution before the command that it is in.
pub enum Part {
    Command {
        assignments: Vec<String>,
        words: Vec<Word>,
    },
    Redirect {
        source: String,
        writes: bool,
        target: Word,
    },
    /// Changes the shell's own state, and so perhaps what later commands do.
    State(String),
    /// What follows may run any number of times.
    Loop,
    Unclear,
}

/// What is not read by the deadline is unclear.
pub fn parse(script: &str, deadline: Instant) -> Vec<Part> {
    let mut parser = Parser::new();
    let fits = script.len() <= MAX_BYTES && script.matches('|').count() <= MAX_BARS;
    let is_ready = fits && parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
    let mut in_time =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let mut read = |script: &str| {
        let mut from = |at: usize, _| script.as_bytes().get(at..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut in_time);
        is_ready.then(|| parser.parse_with_options(&mut from, None, Some(options))).flatten()
    };
    let (mut tree, mut script) = (read(script), script.to_owned());
    for _ in 0..MAX_HEREDOCS {
        let Some(shorter) = tree.as_ref().and_then(|tree| heredoc::without_first(&script, tree)) else { break };
        (tree, script) = (read(&shorter), shorter);
    }
    let mut walk = Walk { script: &script, deadline, parts: Vec::new() };
    // The grammar takes these for gaps between words, where bash takes them for part of one.
    let joins_lines = script.match_indices("\\\n").any(|(at, _)| !script[..at].ends_with([' ', '\t']));
    let has_odd_space = script.contains(|it: char| it.is_ascii_control() && it != '\n' && it != '\t');
    if joins_lines || has_odd_space || tree.as_ref().is_none_or(|tree| tree.root_node().has_error()) {
        walk.parts.push(Part::Unclear);
    }
    // What can be made out is still judged, so that a deny holds.
    tree.inspect(|tree| walk.visit(tree.root_node(), None, 0));
    walk.parts
}

struct Walk<'a> {
    script: &'a str,
    deadline: Instant,
    parts: Vec<Part>,
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn field<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

impl<'a> Walk<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.script.get(node.byte_range()).unwrap_or_default()
    }

    /// A node would find its parent by searching from the root.
    fn visit(&mut self, node: Node, parent: Option<Node>, depth: usize) {
        let text = self.text(node);
        if depth > MAX_DEPTH || Instant::now() > self.deadline {
            return self.parts.push(Part::Unclear);
        }
        if matches!(node.kind(), "for_statement" | "while_statement" | "c_style_for_statement" | "function_definition")
        {
            self.parts.push(Part::Loop);
        }
        children(node).into_iter().for_each(|child| self.visit(child, Some(node), depth + 1));
        let is_understood = match node.kind() {
            "command" => return self.command(node),
            "file_redirect" => return self.redirect(node),
            "variable_assignment"
                if parent.is_some_and(|it| matches!(it.kind(), "command" | "declaration_command")) =>
            {
                true
            }
            "variable_assignment"
            | "declaration_command"
            | "unset_command"
            | "test_command"
            | "function_definition"
            | "arithmetic_expansion"
            | "expansion" => return self.parts.push(Part::State(text.into())),
            "compound_statement" if text.starts_with("((") => return self.parts.push(Part::State(text.into())),
            "for_statement" | "c_style_for_statement" => {
                let head = node.child_by_field_name("body").map_or(node.end_byte(), |body| body.start_byte());
                let head = self.script.get(node.start_byte()..head).unwrap_or(text);
                return self.parts.push(Part::State(head.trim_end_matches([' ', ';', '\n']).into()));
            }
            // Words after a here-document's mark belong to the command, which has been judged without them.
            "heredoc_redirect" => field(node, "argument").is_empty(),
            "heredoc_body" => {
                let mark = parent.and_then(|it| children(it).into_iter().find(|it| it.kind() == "heredoc_start"));
                let seen =
                    children(node).iter().map(|it| self.text(*it)).filter(|it| it.starts_with('$')).collect::<String>();
                mark.is_some_and(|mark| self.text(mark).contains(['\'', '"', '\\']))
                    || (!has_unescaped(text, "`") && text.matches("$(").count() <= seen.matches("$(").count())
            }
            // Bash reads the inside of backquotes twice.
            "command_substitution" => !(text.starts_with('`') && text.contains('\\')),
            // The grammar has missed a substitution if one shows in a leaf.
            "word" | "string_content" | "regex" | "extglob_pattern" => {
                !has_unescaped(text, "`") && !has_unescaped(text, "$(")
            }
            "program"
            | "list"
            | "pipeline"
            | "subshell"
            | "compound_statement"
            | "redirected_statement"
            | "comment"
            | "negated_command"
            | "if_statement"
            | "elif_clause"
            | "else_clause"
            | "while_statement"
            | "do_group"
            | "case_statement"
            | "case_item"
            | "command_name"
            | "concatenation"
            | "string"
            | "raw_string"
            | "number"
            | "ansi_c_string"
            | "simple_expansion"
            | "variable_name"
            | "special_variable_name"
            | "brace_expression"
            | "process_substitution"
            | "herestring_redirect"
            | "heredoc_start"
            | "heredoc_end"
            | "heredoc_content"
            | "file_descriptor"
            | "variable_assignments"
            | "array"
            | "subscript"
            | "test_operator"
            | "binary_expression"
            | "unary_expression"
            | "postfix_expression"
            | "ternary_expression"
            | "parenthesized_expression" => true,
            _ => false,
        };
        if !is_understood {
            self.parts.push(Part::Unclear);
        }
    }

    fn command(&mut self, node: Node) {
        let assignments = children(node).into_iter().filter(|child| child.kind() == "variable_assignment");
        let assignments = assignments.map(|child| self.text(child).into()).collect();
        let name = node.child_by_field_name("name").and_then(|name| name.named_child(0));
        let nodes: Vec<_> = name.into_iter().chain(field(node, "argument")).collect();
        // An escaped space is part of a word to bash.
        let gap = |pair: &[Node]| self.script.get(pair[0].end_byte()..pair[1].start_byte()).unwrap_or_default();
        let is_odd = nodes.windows(2).any(|pair| gap(pair).replace("\\\n", "").contains(['\\', '\n']));
        if is_odd || children(node).iter().any(|child| child.kind() == "subshell") {
            self.parts.push(Part::Unclear);
        }
        self.parts.push(Part::Command { assignments, words: self.words(&nodes) });
    }

    /// The grammar takes some words apart, such as `$a/b$c`. Their value is then not known.
    fn words(&self, nodes: &[Node]) -> Vec<Word> {
        let word = |pieces: &[Node]| match pieces {
            [whole] => self.word(*whole),
            _ => Word { source: pieces.iter().map(|piece| self.text(*piece)).collect(), value: None },
        };
        nodes.chunk_by(|a, b| a.end_byte() == b.start_byte()).map(word).collect()
    }

    fn redirect(&mut self, node: Node) {
        let source = self.text(node).to_owned();
        let operator = node.children(&mut node.walk()).find(|child| !child.is_named()).map_or("", |it| it.kind());
        match &self.words(&field(node, "destination"))[..] {
            [] => {}
            [target] if operator.ends_with('&') && target.source.parse::<u32>().is_ok() => {}
            [target] => {
                self.parts.push(Part::Redirect { source, writes: operator.contains('>'), target: target.clone() })
            }
            // All but the first are words of the command, which has been judged without them.
            _ => self.parts.push(Part::Unclear),
        }
    }

    fn word(&self, node: Node) -> Word {
        let source = self.text(node);
        let value = self.value(node).filter(|value| match value.strip_prefix('~') {
            // A quoted `~` is a name, and `~other` is somebody's home.
            Some(rest) => source == "~" || (source.starts_with("~/") && rest.starts_with('/')),
            None => true,
        });
        Word { source: source.into(), value: value.or_else(|| (source == "{}").then(|| source.into())) }
    }

    fn value(&self, node: Node) -> Option<String> {
        let text = self.text(node);
        match node.kind() {
            "word" | "number" if node.named_child_count() == 0 => unescape(text, "*?[{$`", |_| true),
            "raw_string" => Some(text.get(1..text.len().checked_sub(1)?)?.into()),
            "string" if children(node).iter().all(|child| child.kind() == "string_content") => {
                unescape(text.strip_prefix('"')?.strip_suffix('"')?, "`", |escaped| "$`\"\\".contains(escaped))
            }
            "concatenation" => node.children(&mut node.walk()).map(|child| self.value(child)).collect(),
            _ => None,
        }
    }
}

/// `None` if one of `special` is there without a backslash.
fn unescape(text: &str, special: &str, is_escape: impl Fn(char) -> bool) -> Option<String> {
    let (mut value, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next()? {
                '\n' => {}
                escaped if is_escape(escaped) => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            _ if special.contains(character) => return None,
            _ => value.push(character),
        }
    }
    Some(value)
}

fn has_unescaped(text: &str, needle: &str) -> bool {
    text.match_indices(needle)
        .any(|(at, _)| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0)
}
