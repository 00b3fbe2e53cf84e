//! A command's definition, and the checks of its input and output.

use crate::constants::LIMITS;
use crate::data::{Field, Text, Value};
use crate::data_schema::{Checked, DataSchema};
use crate::{Result, manifest};

const MAX_PARAMETERS: usize = 32;
const MAX_CHOICES: usize = 32;

#[derive(Debug)]
pub struct Definition {
    pub id: String,
    /// The checked copy.
    pub value: Value,
    input: Input,
    output: Option<DataSchema>,
}

#[derive(Debug)]
enum Input {
    Json,
    Parameters(Vec<Parameter>),
    Schema(DataSchema),
}

#[derive(Debug)]
struct Parameter {
    name: String,
    kind: &'static str,
    required: bool,
    choices: Option<Vec<Text>>,
}

impl Definition {
    pub fn parse(field: &Field) -> Result<Definition> {
        let shape =
            field.shape(&["id", "title", "description", "display", "parameters", "inputSchema", "outputSchema"])?;
        let id = shape.get("id").id()?.to_owned();
        shape.get("title").text(1..=128)?;
        shape.maybe("description", |description| description.text(1..=2048))?;
        shape.maybe("display", manifest::display)?;
        let input = match (shape.optional("parameters"), shape.optional("inputSchema")) {
            (Some(_), Some(_)) => {
                return Err(field.invalid("has both parameters and inputSchema, and may have only one"));
            }
            (Some(list), None) => Input::Parameters(parameters(&list)?),
            (None, Some(schema)) => Input::Schema(DataSchema::parse(&schema)?),
            (None, None) => Input::Json,
        };
        let output = shape.maybe("outputSchema", DataSchema::parse)?;
        field.fits(LIMITS.command_bytes)?;
        Ok(Definition { id, value: field.copy(), input, output })
    }

    pub fn check_input(&self, input: &Field) -> Result<Checked> {
        if let Input::Schema(schema) = &self.input {
            return schema.input(input.value);
        }
        let value = input.json()?.clone();
        if let Input::Parameters(parameters) = &self.input {
            let shape = input.shape(&parameters.iter().map(|parameter| parameter.name.as_str()).collect::<Vec<_>>())?;
            parameters.iter().try_for_each(|parameter| parameter.check(&shape.get(&parameter.name)))?;
        }
        Ok(Checked { value, ..Checked::default() })
    }

    pub fn check_output(&self, output: &Value) -> Result<Value> {
        match &self.output {
            Some(schema) => schema.output(output),
            None => Field::new("output", output).json().cloned(),
        }
    }
}

fn parameters(list: &Field) -> Result<Vec<Parameter>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for field in list.array(0..=MAX_PARAMETERS)? {
        let shape = field.shape(&["name", "label", "type", "required", "choices"])?;
        let name = shape.get("name").id()?.to_owned();
        shape.get("name").ensure(parameters.iter().all(|other| other.name != name), "repeats an earlier name")?;
        shape.get("label").text(1..=128)?;
        let kind = shape.get("type").one_of(&["string", "number", "boolean"])?;
        let choices = shape.maybe("choices", |choices| {
            choices.ensure(kind == "string", "is only for parameters of type string")?;
            choices.unique(1..=MAX_CHOICES, |choice| choice.string().cloned())
        })?;
        parameters.push(Parameter { name, kind, required: shape.get("required").boolean()?, choices });
    }
    Ok(parameters)
}

impl Parameter {
    fn check(&self, field: &Field) -> Result<()> {
        match (self.kind, field.value) {
            (_, Value::Undefined) if !self.required => Ok(()),
            ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => Ok(()),
            ("string", Value::String(text)) => match &self.choices {
                Some(choices) => field.ensure(choices.contains(text), format_args!("must be one of {choices:?}")),
                None => Ok(()),
            },
            (kind, _) => Err(field.expected(&format!("a {kind}"))),
        }
    }
}
