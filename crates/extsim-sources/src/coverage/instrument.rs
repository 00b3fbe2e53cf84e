//! Puts counters into a script, at the statements, functions and branches that Istanbul counts.
//!
//! The script is not printed anew. Each probe is marked text on a line that was there before, so the engine can report
//! places as they are in the file, and a function's text still runs wherever it is sent.

use super::COUNT_FUNCTION;
use extsim_kernel::probes;
use oxc_allocator::{Allocator, Vec as ArenaVec};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::scope::ScopeFlags;
use std::collections::BTreeSet;

/// An index into a script's counts.
pub(super) type Counter = usize;

pub(super) struct FunctionSite {
    pub name: Option<String>,
    /// Its name, or else its first character.
    pub declaration: Span,
    pub body: Span,
    pub counter: Counter,
}

pub(super) struct BranchSite {
    pub kind: &'static str,
    pub span: Span,
    pub arms: Vec<(Span, Counter)>,
}

/// What is counted in a script.
#[derive(Default)]
pub(super) struct Sites {
    pub statements: Vec<(Span, Counter)>,
    pub functions: Vec<FunctionSite>,
    pub branches: Vec<BranchSite>,
    pub counters: usize,
}

/// The script with its probes, which report under `id`. `None` if it has a syntax error.
pub(super) fn instrument(text: &str, id: u64) -> Option<(String, Sites)> {
    let allocator = Allocator::default();
    // Istanbul's places leave out the parentheses around an expression.
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, SourceType::unambiguous()).with_options(options).parse();
    if parsed.panicked || !parsed.diagnostics.is_empty() {
        return None;
    }
    let hints = parsed.program.comments.iter().filter(|it| says_ignore(it.content_span().source_text(text), "next"));
    let ignored = hints.map(|comment| comment.attached_to).collect();
    let mut pass = Pass { id, ignored, sites: Sites::default(), insertions: Vec::new(), next_name: None };
    pass.visit_program(&parsed.program);

    // The sort is stable, so probes at the same place nest as their nodes do.
    pass.insertions.sort_by_key(|(offset, _)| *offset);
    let (mut code, mut copied) = (String::new(), 0);
    for group in pass.insertions.chunk_by(|a, b| a.0 == b.0) {
        let offset = group[0].0 as usize;
        code.extend([&text[copied..offset], probes::START]);
        code.extend(group.iter().map(|(_, probe)| probe.as_str()).chain([probes::END]));
        copied = offset;
    }
    Some((code + &text[copied..], pass.sites))
}

/// Whether a text has a hint such as `istanbul ignore next`.
pub(super) fn says_ignore(text: &str, what: &str) -> bool {
    ["istanbul", "v8", "c8"].iter().any(|tool| text.contains(&format!("{tool} ignore {what}")))
}

struct Pass {
    id: u64,
    /// Where the nodes start that a comment asks to leave out.
    ignored: BTreeSet<u32>,
    sites: Sites,
    insertions: Vec<(u32, String)>,
    /// The function that a declaration or a key is about to name, with that name and where it stands.
    next_name: Option<(Span, String, Span)>,
}

impl Pass {
    fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.insertions.push((offset, text.into()));
    }

    /// A new counter, and the call that counts it.
    fn counter(&mut self) -> (Counter, String) {
        self.sites.counters += 1;
        (self.sites.counters - 1, format!("{COUNT_FUNCTION}({},{})", self.id, self.sites.counters - 1))
    }

    fn count_statement(&mut self, span: Span) -> String {
        let (counter, call) = self.counter();
        self.sites.statements.push((span, counter));
        call
    }

    fn count_function(&mut self, span: Span, id: Option<&BindingIdentifier>, body: Span) -> String {
        let given = self.next_name.take().filter(|it| it.0 == span).map(|(_, name, place)| (name, place));
        let (name, place) = id.map(|id| (id.name.to_string(), id.span)).or(given).unzip();
        let (counter, call) = self.counter();
        let declaration = place.unwrap_or(Span::new(span.start, span.start + 1));
        self.sites.functions.push(FunctionSite { name, declaration, body, counter });
        call
    }

    /// The call for each arm.
    fn count_branch(&mut self, kind: &'static str, span: Span, arms: impl IntoIterator<Item = Span>) -> Vec<String> {
        let counted = arms.into_iter().map(|arm| (arm, self.counter()));
        let (arms, calls) = counted.map(|(arm, (counter, call))| ((arm, counter), call)).unzip();
        self.sites.branches.push(BranchSite { kind, span, arms });
        calls
    }

    fn name_next(&mut self, function: Span, name: Option<impl ToString>, place: Span) {
        self.next_name = name.map(|name| (function, name.to_string(), place));
    }

    /// Visits an expression, and has `call` run before it.
    fn precede(&mut self, expression: &Expression, call: &str) {
        self.insert(expression.span().start, format!("({call},"));
        self.visit_expression(expression);
        self.insert(expression.span().end, ")");
    }

    /// Visits a statement that stands in a list, where another can be put before it.
    fn listed(&mut self, statement: &Statement) {
        use Statement::{BlockStatement, EmptyStatement};
        if self.ignored.contains(&statement.span().start) {
            return;
        }
        let only_declares = statement.is_declaration() || statement.is_module_declaration();
        if !only_declares && !matches!(statement, BlockStatement(_) | EmptyStatement(_)) {
            let call = self.count_statement(statement.span());
            self.insert(statement.span().start, call + ";");
        }
        walk::walk_statement(self, statement);
    }

    /// Visits a statement that stands alone, in a block that starts with `first`.
    fn in_block(&mut self, statement: &Statement, first: &str) {
        self.insert(statement.span().start, format!("{{{first};"));
        self.listed(statement);
        self.insert(statement.span().end, "}");
    }

    /// The call goes after the directives, which only count while they come first.
    fn function_body(&mut self, body: &FunctionBody, call: &str) {
        self.insert(body.statements.first().map_or(body.span.end - 1, |first| first.span().start), format!(";{call};"));
        self.visit_statements(&body.statements);
    }

    fn default_value(&mut self, span: Span, value: &Expression) {
        // In a sequence it would not be named after its parameter.
        if value.is_anonymous_function_definition() {
            return self.visit_expression(value);
        }
        let calls = self.count_branch("default-arg", span, [value.span()]);
        self.precede(value, &calls[0]);
    }
}

/// The operands of a chain of `&&`, `||` and `??`, which is one branch.
fn operands<'e, 'a>(expression: &'e Expression<'a>, found: &mut Vec<&'e Expression<'a>>) {
    match expression {
        Expression::LogicalExpression(chain) => {
            [&chain.left, &chain.right].into_iter().for_each(|it| operands(it, found))
        }
        operand => found.push(operand),
    }
}

impl<'a> Visit<'a> for Pass {
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        statements.iter().for_each(|statement| self.listed(statement));
    }

    /// Only the body of a loop or of a `with` comes here.
    fn visit_statement(&mut self, body: &Statement<'a>) {
        self.in_block(body, "");
    }

    /// Nothing may come between a label and its loop.
    fn visit_labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        walk::walk_statement(self, &it.body);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        let calls = self.count_branch("if", it.span, [it.span, it.alternate.as_ref().map_or(it.span, GetSpan::span)]);
        self.visit_expression(&it.test);
        self.in_block(&it.consequent, &calls[0]);
        match &it.alternate {
            Some(alternate) => self.in_block(alternate, &calls[1]),
            None => self.insert(it.consequent.span().end, format!("else{{{}}}", calls[1])),
        }
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        let calls = self.count_branch("switch", it.span, it.cases.iter().map(|case| case.span));
        self.visit_expression(&it.discriminant);
        for (case, call) in it.cases.iter().zip(calls) {
            case.test.iter().for_each(|test| self.visit_expression(test));
            self.insert(case.consequent.first().map_or(case.span.end, |first| first.span().start), call + ";");
            self.visit_statements(&case.consequent);
        }
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        let calls = self.count_branch("cond-expr", it.span, [it.consequent.span(), it.alternate.span()]);
        self.visit_expression(&it.test);
        self.precede(&it.consequent, &calls[0]);
        self.precede(&it.alternate, &calls[1]);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        let mut found = Vec::new();
        [&it.left, &it.right].into_iter().for_each(|side| operands(side, &mut found));
        let calls = self.count_branch("binary-expr", it.span, found.iter().map(|operand| operand.span()));
        found.into_iter().zip(calls).for_each(|(operand, call)| self.precede(operand, &call));
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.visit_binding_pattern(&it.id);
        let Some(init) = &it.init else { return };
        let call = self.count_statement(init.span());
        if !init.is_anonymous_function_definition() || it.kind.is_using() {
            return self.precede(init, &call);
        }
        // In a sequence it would not be named after its variable, so the call gets a declarator that binds nothing.
        self.insert(it.span.start, format!("{{}}=[{call}],"));
        self.name_next(init.span(), it.id.get_identifier_name(), it.id.span());
        self.visit_expression(init);
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        self.visit_property_key(&it.key);
        match &it.value {
            Some(value) if value.is_anonymous_function_definition() => {
                self.name_next(value.span(), it.key.name(), it.key.span());
                self.visit_expression(value);
            }
            Some(value) => {
                let call = self.count_statement(value.span());
                self.precede(value, &call);
            }
            None => {}
        }
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        if !self.ignored.contains(&it.span.start) {
            self.name_next(it.value.span, it.key.name(), it.key.span());
            walk::walk_method_definition(self, it);
        }
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if !self.ignored.contains(&it.span.start) {
            self.name_next(it.value.span(), it.key.name(), it.key.span());
            walk::walk_object_property(self, it);
        }
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.visit_binding_pattern(&it.pattern);
        it.initializer.iter().for_each(|value| self.default_value(it.span, value));
    }

    fn visit_assignment_pattern(&mut self, it: &AssignmentPattern<'a>) {
        self.visit_binding_pattern(&it.left);
        self.default_value(it.span, &it.right);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let Some(body) = &it.body else { return };
        let call = self.count_function(it.span, it.id.as_ref(), body.span);
        self.visit_formal_parameters(&it.params);
        self.function_body(body, &call);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let call = self.count_function(it.span, None, it.body.span());
        self.visit_formal_parameters(&it.params);
        match &it.body {
            ArrowFunctionBody::FunctionBody(body) => self.function_body(body, &call),
            body => {
                let calls = format!("{call},{}", self.count_statement(body.span()));
                self.precede(body.to_expression(), &calls);
            }
        }
    }
}
