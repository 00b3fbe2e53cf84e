use super::{Item, Serialized, Shape};
use crate::new_dom_exception;
use extsim_realm::{new_view, original};
use rquickjs::function::This;
use rquickjs::object::Property;
use rquickjs::{Array, Constructor, Ctx, Function, IntoJs, Object, Result, Value};

impl Serialized {
    /// A new copy of the value, made of the objects of this realm.
    pub fn restore<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // Every object exists before any is filled, since an entry may refer to any of them.
        let mut objects = Vec::with_capacity(self.objects.len());
        for node in &self.objects {
            objects.push(node.shape.create(ctx, &objects)?);
        }
        for (node, object) in self.objects.iter().zip(&objects) {
            for [key, value] in node.entries.as_chunks().0 {
                node.shape.insert(&object.get()?, key.restore(ctx, &objects)?, value.restore(ctx, &objects)?)?;
            }
        }
        self.root.restore(ctx, &objects)
    }
}

impl Item {
    fn restore<'js>(&self, ctx: &Ctx<'js>, objects: &[Value<'js>]) -> Result<Value<'js>> {
        match self {
            Item::Undefined => Ok(Value::new_undefined(ctx.clone())),
            Item::Null => Ok(Value::new_null(ctx.clone())),
            Item::Boolean(boolean) => boolean.into_js(ctx),
            // `new_number` would turn -0 into 0.
            Item::Number(number) if number.is_sign_negative() => Ok(Value::new_float(ctx.clone(), *number)),
            Item::Number(number) => Ok(Value::new_number(ctx.clone(), *number)),
            Item::String(text) => text.into_js(ctx),
            Item::Units(units) => crate::units::from_units(ctx, units),
            Item::Exact(snapshot) => snapshot.restore(ctx),
            Item::Object(index) => Ok(objects[*index].clone()),
        }
    }
}

impl Shape {
    fn create<'js>(&self, ctx: &Ctx<'js>, earlier: &[Value<'js>]) -> Result<Value<'js>> {
        let construct = |class| original::<Constructor>(ctx, class)?.construct(());
        match self {
            Shape::Object => Object::new(ctx.clone())?.into_js(ctx),
            Shape::Array { length } => {
                let array = Array::new(ctx.clone())?.into_object();
                array.set("length", *length)?;
                array.into_js(ctx)
            }
            Shape::Map => construct("Map"),
            Shape::Set => construct("Set"),
            Shape::Error { class } => construct(class),
            Shape::Date(time) => extsim_realm::new_date(ctx, *time),
            Shape::Buffer(bytes) => rquickjs::ArrayBuffer::new_copy(ctx.clone(), bytes)?.into_js(ctx),
            Shape::Leaf(snapshot) => snapshot.restore(ctx),
            Shape::View { class, buffer, offset, length, .. } => {
                new_view(class, earlier[*buffer].clone(), *offset, *length)
            }
            Shape::DomException { name, message } => new_dom_exception(ctx, name, message),
            Shape::Port(port) => port.object(ctx),
            Shape::Key(key) => key.as_ref().clone().into_js(ctx),
            Shape::Blob(blob) => blob.clone().into_js(ctx),
        }
    }

    fn insert<'js>(&self, object: &Object<'js>, key: Value<'js>, value: Value<'js>) -> Result<()> {
        let method = |path| original::<Function>(object.ctx(), path);
        match self {
            Shape::Map => method("Map.prototype.set")?.call((This(object.clone()), key, value)),
            Shape::Set => method("Set.prototype.add")?.call((This(object.clone()), key)),
            Shape::Error { .. } => object.prop(key, Property::from(value).writable().configurable()),
            _ => object.prop(key, Property::from(value).writable().enumerable().configurable()),
        }
    }
}
