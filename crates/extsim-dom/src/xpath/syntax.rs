//! XPath 1.0 expressions, parsed.

/// Deeper nesting is refused, which bounds the recursion of parsing and of evaluation.
const MAX_DEPTH: usize = 200;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] =
    [&["or"], &["and"], &["=", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "div", "mod"]];

#[derive(Debug)]
pub enum Expression {
    Number(f64),
    Literal(String),
    Call(String, Vec<Expression>),
    /// Operators of one precedence, applied from left to right.
    Chain(Box<Expression>, Vec<(&'static str, Expression)>),
    Negation(Box<Expression>),
    Union(Vec<Expression>),
    Path(Start, Vec<Step>),
}

#[derive(Debug)]
pub enum Start {
    Context,
    Root,
    Filter(Box<Expression>, Vec<Expression>),
}

#[derive(Debug)]
pub struct Step {
    pub axis: &'static str,
    pub test: Test,
    pub predicates: Vec<Expression>,
}

#[derive(Debug)]
pub enum Test {
    /// A namespace, if there was a prefix, and a local name or `*`.
    Name(Option<String>, String),
    /// `node`, `text`, `comment` or `processing-instruction`, with the target that the last may name.
    Kind(&'static str, Option<String>),
}

const AXES: [&str; 13] = [
    "ancestor",
    "ancestor-or-self",
    "attribute",
    "child",
    "descendant",
    "descendant-or-self",
    "following",
    "following-sibling",
    "namespace",
    "parent",
    "preceding",
    "preceding-sibling",
    "self",
];
const KINDS: [&str; 4] = ["comment", "node", "processing-instruction", "text"];

pub struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    resolve: &'a mut dyn FnMut(&str) -> Option<String>,
    pub has_unknown_prefix: bool,
}

fn any_node(axis: &'static str) -> Step {
    Step { axis, test: Test::Kind("node", None), predicates: Vec::new() }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, resolve: &'a mut dyn FnMut(&str) -> Option<String>) -> Self {
        Parser { rest: text, depth: 0, resolve, has_unknown_prefix: false }
    }

    pub fn whole(&mut self) -> Option<Expression> {
        self.expression().filter(|_| self.rest.trim_start().is_empty())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let (taken, rest) = text.split_at(text.find(|it| !test(it)).unwrap_or(text.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> Option<&'a str> {
        let starts = self.rest.trim_start().starts_with(|it: char| it.is_alphabetic() || it == '_');
        starts.then(|| self.take_while(|it| it.is_alphanumeric() || "_-.".contains(it)))
    }

    /// Runs `read`, and goes back if it gives nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        read(self).or_else(|| {
            self.rest = before;
            None
        })
    }

    fn expression(&mut self) -> Option<Expression> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { self.chain(0) };
        self.depth -= 1;
        parsed
    }

    fn chain(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.signed() };
        let (first, mut others) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            others.push((*operator, self.chain(level + 1)?));
        }
        Some(if others.is_empty() { first } else { Expression::Chain(first.into(), others) })
    }

    fn signed(&mut self) -> Option<Expression> {
        let signs = std::iter::from_fn(|| self.expect("-")).count();
        let mut paths = vec![self.path()?];
        while self.eat("|") {
            paths.push(self.path()?);
        }
        let value = if paths.len() == 1 { paths.pop()? } else { Expression::Union(paths) };
        let negations = if signs == 0 { 0 } else { 2 - signs % 2 };
        Some((0..negations).fold(value, |value, _| Expression::Negation(value.into())))
    }

    fn path(&mut self) -> Option<Expression> {
        let mut steps = Vec::new();
        let start = match self.primary() {
            Some(primary) => Start::Filter(primary?.into(), self.predicates()?),
            None if self.rest.trim_start().starts_with('/') => Start::Root,
            None => {
                steps.push(self.step()?);
                Start::Context
            }
        };
        loop {
            if self.eat("//") {
                steps.extend([any_node("descendant-or-self"), self.step()?]);
            } else if !self.eat("/") {
                break;
            } else if let Some(step) = self.attempt(Self::step) {
                steps.push(step);
            } else if matches!(start, Start::Root) && steps.is_empty() {
                break;
            } else {
                return None;
            }
        }
        Some(match start {
            Start::Filter(primary, predicates) if predicates.is_empty() && steps.is_empty() => *primary,
            start => Expression::Path(start, steps),
        })
    }

    /// The outer `None` says that what follows is no such thing, and the inner one that it is a broken one.
    fn primary(&mut self) -> Option<Option<Expression>> {
        if self.eat("(") {
            return Some(self.expression().filter(|_| self.eat(")")));
        }
        let number = self.attempt(|this| this.take_while(|it| it.is_ascii_digit() || it == '.').parse().ok());
        if let Some(simple) = number.map(Expression::Number).or_else(|| self.literal().map(Expression::Literal)) {
            return Some(Some(simple));
        }
        let name = self.attempt(|this| this.name().filter(|name| !KINDS.contains(name) && this.eat("(")))?;
        Some(
            self.arguments()
                .filter(|it| super::functions::accepts(name, it.len()))
                .map(|it| Expression::Call(name.into(), it)),
        )
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        Some(arguments)
    }

    fn literal(&mut self) -> Option<String> {
        self.attempt(|this| {
            let quote = ["'", "\""].into_iter().find(|quote| this.eat(quote))?;
            let (text, rest) = this.rest.split_once(quote)?;
            this.rest = rest;
            Some(text.into())
        })
    }

    fn step(&mut self) -> Option<Step> {
        if let Some((_, axis)) = [("..", "parent"), (".", "self")].into_iter().find(|(token, _)| self.eat(token)) {
            return Some(any_node(axis));
        }
        let axis = match self.attempt(|this| this.name().filter(|_| this.eat("::"))) {
            Some(name) => AXES.into_iter().find(|axis| *axis == name)?,
            None if self.eat("@") => "attribute",
            None => "child",
        };
        Some(Step { axis, test: self.test()?, predicates: self.predicates()? })
    }

    fn test(&mut self) -> Option<Test> {
        let local = |this: &mut Self| if this.eat("*") { Some("*") } else { this.name() };
        let name = local(self)?;
        if let Some(kind) = KINDS.into_iter().find(|kind| *kind == name && self.eat("(")) {
            return Some(Test::Kind(kind, self.literal())).filter(|_| self.eat(")"));
        }
        if !self.eat(":") {
            return Some(Test::Name(None, name.into()));
        }
        let namespace = (self.resolve)(name);
        self.has_unknown_prefix |= namespace.is_none();
        Some(Test::Name(Some(namespace?), local(self)?.into()))
    }

    fn predicates(&mut self) -> Option<Vec<Expression>> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.expression()?);
            self.expect("]")?;
        }
        Some(predicates)
    }
}
