//! Fields that a server may leave out. Vercel's SDK refuses a whole event if one has the wrong type.

use serde_json::Value;

/// A field's path, with dots, and the test that it must pass unless it is absent or null.
pub(super) type Optional = (&'static str, fn(&Value) -> bool);

/// Whether the value is absent, null, or passes `is_right`.
pub(super) fn is_absent_or(value: &Value, is_right: fn(&Value) -> bool) -> bool {
    value.is_null() || is_right(value)
}

/// Whether `holder` is null, or an object in which each of the fields is right.
pub(super) fn are_right(holder: &Value, fields: &[Optional]) -> bool {
    holder.is_null() || fields.iter().all(|field| is_right(holder, field))
}

fn is_right(holder: &Value, (path, test): &Optional) -> bool {
    let mut value = holder;
    for key in path.split('.') {
        if !value.is_object() {
            return value.is_null();
        }
        value = &value[key];
    }
    is_absent_or(value, *test)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_and_each_object_above_it_may_be_missing_but_not_of_another_type() {
        let is_right = |holder| are_right(&holder, &[("a.b", Value::is_number)]);
        for holder in [
            json!(null),
            json!({}),
            json!({ "a": null }),
            json!({ "a": { "b": 1 } }),
        ] {
            assert!(is_right(holder));
        }
        for holder in [json!([]), json!({ "a": [] }), json!({ "a": { "b": "1" } })] {
            assert!(!is_right(holder));
        }
    }
}
