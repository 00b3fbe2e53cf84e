//! The classes of `Intl` that are made from locales and options.

use super::class::{Class, Method, define_bound, this};
use super::{arguments, checked, from_json, parts_array};
use extsim_intl::{
    Collator, DateTimeFormat, DisplayNames, ListFormat, NumberFormat, Part, PluralRules, RelativeTimeFormat, Segment,
    Segmenter, Service, join,
};
use extsim_realm::{Attributes, Call, closure_with, define, describe, now, original, to_string};
use rquickjs::atom::PredefinedAtom;
use rquickjs::function::This;
use rquickjs::{Function, IntoJs, Object, Result, Value};
use std::rc::Rc;

pub static CLASSES: [Class; 8] = [
    Class {
        finish: |prototype| {
            define_bound(prototype, "compare", 2, |collator: &Collator, call| {
                call.returns(collator.compare(&call.string(0)?, &call.string(1)?) as i8)
            })
        },
        ..class::<Collator>("Collator", &[resolved::<Collator>()])
    },
    Class {
        finish: |prototype| {
            define_bound(prototype, "format", 1, |format, call| call.returns(join(&date(format, call)?)))
        },
        ..class::<DateTimeFormat>(
            "DateTimeFormat",
            &[
                resolved::<DateTimeFormat>(),
                ("formatToParts", 1, |call| parts_array(call, &date(&*this(call, "formatToParts")?, call)?, None)),
            ],
        )
    },
    class::<DisplayNames>(
        "DisplayNames",
        &[
            resolved::<DisplayNames>(),
            ("of", 1, |call| call.returns(checked(call, this::<DisplayNames>(call, "of")?.of(&call.string(0)?))?)),
        ],
    ),
    class::<ListFormat>(
        "ListFormat",
        &[
            resolved::<ListFormat>(),
            ("format", 1, |call| call.returns(join(&list(call, "format")?))),
            ("formatToParts", 1, |call| parts_array(call, &list(call, "formatToParts")?, None)),
        ],
    ),
    Class {
        finish: |prototype| {
            define_bound(prototype, "format", 1, |format, call| call.returns(join(&number(format, call)?)))
        },
        ..class::<NumberFormat>(
            "NumberFormat",
            &[
                resolved::<NumberFormat>(),
                ("formatToParts", 1, |call| parts_array(call, &number(&*this(call, "formatToParts")?, call)?, None)),
            ],
        )
    },
    class::<PluralRules>(
        "PluralRules",
        &[
            resolved::<PluralRules>(),
            ("select", 1, |call| call.returns(this::<PluralRules>(call, "select")?.select(call.number(0)?))),
            ("selectRange", 2, |call| {
                let rules = this::<PluralRules>(call, "selectRange")?;
                call.returns(checked(call, rules.select_range(call.number(0)?, call.number(1)?))?)
            }),
        ],
    ),
    class::<RelativeTimeFormat>(
        "RelativeTimeFormat",
        &[
            resolved::<RelativeTimeFormat>(),
            ("format", 2, |call| call.returns(join(&relative_time(call, "format")?.0))),
            ("formatToParts", 2, |call| {
                relative_time(call, "formatToParts").and_then(|(parts, unit)| parts_array(call, &parts, Some(unit)))
            }),
        ],
    ),
    class::<Segmenter>("Segmenter", &[resolved::<Segmenter>(), ("segment", 1, segments)]),
];

const fn class<T: Service>(name: &'static str, methods: &'static [Method]) -> Class {
    Class {
        name,
        new: |call, label| Ok(Rc::new(arguments::service(call, 0, label, T::new)?)),
        methods,
        finish: |_| Ok(()),
    }
}

const fn resolved<T: Service>() -> Method {
    ("resolvedOptions", 0, |call| from_json(call.ctx(), this::<T>(call, "resolvedOptions")?.resolved()))
}

fn date(format: &DateTimeFormat, call: &Call<'_>) -> Result<Vec<Part>> {
    checked(call, format.format(if call.optional(0).is_some() { call.number(0)? } else { now(call.ctx()) }))
}

fn number(format: &NumberFormat, call: &Call<'_>) -> Result<Vec<Part>> {
    Ok(format.format(arguments::number(&call.arg(0))?))
}

fn relative_time(call: &Call<'_>, method: &str) -> Result<(Vec<Part>, &'static str)> {
    checked(call, this::<RelativeTimeFormat>(call, method)?.format(call.number(0)?, &call.string(1)?, method))
}

fn list(call: &Call<'_>, method: &str) -> Result<Vec<Part>> {
    let format = this::<ListFormat>(call, method)?;
    let items: Vec<Value> = match call.optional(0) {
        Some(iterable) => original::<Function>(call.ctx(), "Array.from")?.call((iterable,))?,
        None => Vec::new(),
    };
    if let Some(other) = items.iter().find(|item| !item.is_string()) {
        return Err(call.type_error(&format!("Iterable yielded {} which is not a string", describe(other).message)));
    }
    Ok(format.format(&items.iter().map(to_string).collect::<Result<Vec<_>>>()?))
}

fn segments<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, segmenter, input) = (call.ctx(), this::<Segmenter>(call, "segment")?, call.string(0)?);
    let all = Rc::new(checked(call, segmenter.segment(&input))?);
    let (length, input, listed) = (input.encode_utf16().count(), [input.into_js(ctx)?], all.clone());
    let iterate = closure_with(ctx, "[Symbol.iterator]", 0, &input, move |call| {
        let items = listed.iter().map(|segment| segment_data(call, segment)).collect::<Result<Vec<_>>>()?;
        original::<Function>(call.ctx(), "Array.prototype.values")?.call((This(items),))
    })?;
    let containing = closure_with(ctx, "containing", 1, &input, move |call| {
        let index = Some(call.number(0)?.trunc()).filter(|index| !index.is_nan()).unwrap_or_default();
        if !(0.0..length as f64).contains(&index) {
            return call.undefined();
        }
        segment_data(call, &all[all.partition_point(|segment| segment.index <= index as usize) - 1])
    })?;
    let (prototype, segments) = (Object::new(ctx.clone())?, Object::new(ctx.clone())?);
    define(&prototype, "containing", containing.into_value(), Attributes::HIDDEN)?;
    prototype.set(PredefinedAtom::SymbolIterator, iterate)?;
    segments.set_prototype(Some(&prototype))?;
    Ok(segments.into_value())
}

/// The whole input is the first captured value.
fn segment_data<'js>(call: &Call<'js>, segment: &Segment) -> Result<Value<'js>> {
    let data = Object::new(call.ctx().clone())?;
    data.set("segment", segment.text.as_str())?;
    data.set("index", segment.index)?;
    data.set("input", &call.captured()[0])?;
    segment.is_word_like.map_or(Ok(()), |is_word_like| data.set("isWordLike", is_word_like))?;
    Ok(data.into_value())
}
