//! A small model of JavaScript values, with what JSON lacks: functions, cycles, holes and getters that throw.

use std::rc::Rc;

use extsim_schema::{GuestValue, Shape};

#[derive(Clone, Debug)]
pub enum Js {
    Plain(Shape),
    Text(String),
    Function(&'static str),
    Array(Rc<Vec<Js>>),
    Object(Rc<Vec<(String, Js)>>),
    /// As a property: the object that holds it.
    Itself,
    /// As a property or an item: a getter that throws.
    Throws,
}

pub fn object<const N: usize>(fields: [(&str, Js); N]) -> Js {
    Js::Object(Rc::new(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()))
}

pub fn array<const N: usize>(items: [Js; N]) -> Js {
    Js::Array(Rc::new(items.into()))
}

pub fn number(value: f64) -> Js {
    Js::Plain(Shape::Number(value))
}

impl Js {
    fn read(&self, child: Option<&Js>) -> Result<Js, &'static str> {
        match child {
            None => Ok(Js::Plain(Shape::Undefined)),
            Some(Js::Throws) => Err("thrown"),
            Some(Js::Itself) => Ok(self.clone()),
            Some(child) => Ok(child.clone()),
        }
    }

    fn fields(&self) -> &[(String, Js)] {
        if let Js::Object(fields) = self { fields } else { &[] }
    }
}

impl GuestValue for Js {
    type Error = &'static str;

    fn shape(&self) -> Shape {
        match self {
            Js::Plain(shape) => *shape,
            Js::Text(_) => Shape::String,
            Js::Function(_) => Shape::Function,
            Js::Array(items) => Shape::Array(items.len() as u32),
            Js::Object(_) => Shape::Object,
            Js::Itself | Js::Throws => Shape::Other,
        }
    }

    fn text(&self) -> Result<String, Self::Error> {
        if let Js::Text(text) = self { Ok(text.clone()) } else { Err("no toString") }
    }

    fn source(&self) -> Result<String, Self::Error> {
        if let Js::Function(source) = self { Ok(source.to_string()) } else { Err("not a function") }
    }

    fn bytes(&self) -> Result<Vec<u8>, Self::Error> {
        Ok(vec![0, 255])
    }

    fn item(&self, index: u32) -> Result<Js, Self::Error> {
        self.read(if let Js::Array(items) = self { items.get(index as usize) } else { None })
    }

    fn keys(&self) -> Result<Vec<String>, Self::Error> {
        Ok(self.fields().iter().map(|(key, _)| key.clone()).collect())
    }

    fn property(&self, key: &str) -> Result<Js, Self::Error> {
        self.read(self.fields().iter().find(|(name, _)| name == key).map(|(_, value)| value))
    }

    fn is_same(&self, other: &Js) -> bool {
        match (self, other) {
            (Js::Array(a), Js::Array(b)) => Rc::ptr_eq(a, b),
            (Js::Object(a), Js::Object(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn is_instance_of(&self, _: &str) -> Result<bool, Self::Error> {
        Ok(false)
    }

    fn catch(&self, _: Self::Error) -> Result<(), Self::Error> {
        Ok(())
    }
}
