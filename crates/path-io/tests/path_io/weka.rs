//! ARFF as Weka reads it.

use path_io::{Dataset, Error, ReadOptions};

use crate::{assert_refused, plain, read_as, show};

fn flat(row: &str, options: &ReadOptions) -> Result<Dataset, Error> {
    let header =
        "@relation r\n@attribute t0 real % first\n@attribute\tt1\treal\n@attribute kind {u,'5% {v}'}\n@data % rows\n";
    read_as("x.arff", format!("{header}{row}\n"), options)
}

#[test]
fn blanks_divide_fields_and_a_remark_may_follow() {
    for row in
        ["1,2,u % it's, 3", "1,2,u%", "1,2,u,", "1\t2\tu", "1 2 u", "1 ,\t2, 'u' ", "1,2,u,{1}", "1,2,u {1.0} % weight"]
    {
        assert_eq!(show(flat(row, &plain())), "0 u: 0=1 1=2", "{row}");
    }
    assert_eq!(show(flat("1 ? '5% {v}' % remark", &plain())), "0 5% {v}: 0=1");
    let relational =
        "@relation r\n@attribute x relational\n@end x\n@attribute c {u}\n@data\n'1 2\\n3\\t4'\tu % remark\n";
    assert_eq!(show(read_as("x.arff", relational, &plain())), "0 u: 0=1 1=2 | 0=3 1=4");
}

#[test]
fn weights_and_swallowed_rows_are_refused() {
    assert_refused(flat("1,2,u,{0.5}", &plain()), &["x.arff:6", "instance weight", "{0.5}"]);
    assert_refused(flat("1,2,u % a,\"b\n3,4,u % c\"", &plain()), &["x.arff:6", "quote"]);
}

#[test]
fn only_the_last_field_can_be_the_label() {
    let label = |name: &str| ReadOptions { label: Some(name.into()), ..plain() };
    assert_refused(flat("1,2,u", &label("t0")), &["\"t0\"", "`label=last`"]);
    assert_refused(read_as("x.ts", "@classLabel true\n@data\n1,2:u", &label("first")), &["`label=last`"]);
    for name in ["last", "kind"] {
        assert_eq!(show(flat("1,2,u", &label(name))), "0 u: 0=1 1=2");
    }
    assert_refused(flat("1,2,u", &ReadOptions { drop: vec!["t0".into()], ..plain() }), &["`drop` does not apply"]);
}
