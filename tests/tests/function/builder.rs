//! The fixed-capacity builder.

use regtint::function::{
    Block, Builder, Class, Form, Full, Function, Home, Operand, RegSet, Strategy, Value,
};
use regtint_formats::function::Placement;

use crate::{parse, place};

#[test]
fn it_describes_what_the_text_does() -> Result<(), Full> {
    let file = parse(
        "registers r0-r1, f0; form mutable; home a 3; recomputable k; start:; k = const; b = copy a; test b -> body(k), end(a, b)
         body(i) weight 9:; call i [clobbers r0-r1, f0]; test k -> body(b), end(i, k)
         end(x, y):; return x, y",
    );
    let ([a, k, b, i, x, y], [body, end]) =
        ([0, 1, 2, 3, 4, 5].map(Value::int), [1, 2].map(Block::new));
    let mut built = Builder::<3, 6, 32>::with_form(Form::Mutable);
    built.home(a, Home::new(3))?;
    built.constant(k)?;
    built.copy(b, a)?;
    built.inst(&[Operand::read(b)])?;
    built.edge(body, &[k])?;
    built.edge(end, &[a, b])?;
    assert_eq!(built.block(&[i])?, body);
    built.set_weight(9)?;
    built.call(
        &[Operand::read(i)],
        RegSet::range(Class::Int, 0..2) | RegSet::range(Class::Float, 0..1),
    )?;
    built.inst(&[Operand::read(k)])?;
    built.edge(body, &[b])?;
    built.edge(end, &[i, k])?;
    built.block(&[x, y])?;
    built.inst(&[x, y].map(Operand::read))?;

    assert_eq!((built.weight(body, 1), built.weight(end, 1)), (9, 8));
    for strategy in Strategy::ALL {
        let mut scratch = [0; 2048];
        let allocation = strategy.allocate(&built, &file.target.machine(), &mut scratch).unwrap();
        assert_eq!(Placement::new(&built, &allocation), place(&file, strategy));
    }
    Ok(())
}

#[test]
fn what_does_not_fit_changes_nothing() {
    let (mut built, values) = (Builder::<2, 1, 2>::new(), [0, 1, 2].map(Value::int));
    assert_eq!(built.inst(&values.map(Operand::write)), Err(Full));
    assert_eq!((built.block_count(), built.inst_count(), built.value_count()), (0, 0, 0));
    built.inst(&[Operand::write(values[0])]).unwrap();
    assert_eq!((built.inst(&[]), built.block(&values[1..])), (Err(Full), Err(Full)));
    assert_eq!((built.block_count(), built.inst_count(), built.value_count()), (1, 1, 1));
}
