//! Memory and the queues on numbers, and each inverse against its operation.

use regtint_machine::state::{InputQueue, Memory, OutputQueue, Refusal, State};
use regtint_machine::{Alu, Domain, Numbers, Side, parse};

/// Its fresh words are 101, 102 and so on.
fn counting() -> impl Domain<Word = i32> {
    let mut last = 100;
    Numbers(move || {
        last += 1;
        last
    })
}

fn written(init: &Memory<i32>, stores: &[(i32, i32)]) -> Memory<i32> {
    let mut memory = init.clone();
    stores.iter().for_each(|&(at, word)| memory.store(&Numbers::ZEROS, at, word).unwrap());
    memory
}

#[test]
fn clones_share_the_initial_memory_and_not_their_stores() {
    let (numbers, start) = (&mut counting(), Memory::new([]));
    let clone = written(&start, &[(0, 7)]);
    assert_eq!([0, 4, 4].map(|at| clone.load(numbers, at).unwrap()), [7, 101, 101]);
    assert_eq!([0, 4].map(|at| start.load(numbers, at).unwrap()), [102, 101]);
    assert_eq!(clone.initial(), [(4, 101), (0, 102)]);
}

#[test]
fn a_reference_limits_loads_and_stores() {
    let (numbers, start) = (&mut counting(), Memory::new([]));
    let reference = written(&start, &[(8, 1)]);
    reference.load(numbers, 4).unwrap();
    let mut memory = start.clone_against(&reference).clone();
    assert_eq!([4, 8].map(|at| memory.load(numbers, at)), [Ok(101), Err(Refusal::Load)]);
    assert_eq!([4, 8].map(|at| memory.store(numbers, at, 2)), [Err(Refusal::Store), Ok(())]);
    assert_eq!(memory.load(numbers, 8), Ok(2));
}

#[test]
fn memory_runs_backwards() {
    let start = Memory::new([(0, 5), (4, 5), (8, 6)]);
    let reference = written(&start, &[(0, 9), (12, 5), (16, 9)]);
    let mut memory = reference.clone();
    assert!(memory.updated_with(9).eq([0, 16]) && memory.holding(5).eq([12, 4]));
    assert_eq!([0, 0].map(|at| memory.delete(at)), [Some(9), None]);
    assert!(memory.updates().eq([(12, 5), (16, 9)]) && memory.holding(5).eq([12, 0, 4]));
    assert!(memory.available(&reference).eq([0]));
    assert_eq!([12, 16].map(|at| memory.delete(at)), [Some(5), Some(9)]);
    assert_eq!(memory, start);
}

#[test]
fn memories_are_compared_by_their_updates() {
    let start = Memory::new([(0, 0b1100)]);
    let expected = written(&start, &[(0, 0b1111), (4, 1)]);
    assert_eq!(written(&start, &[(4, 0), (4, 1), (0, 0b1111)]), expected);
    assert_ne!(written(&start, &[(0, 0b1100)]), start);
    let cost = |stores| written(&start, stores).cost(&Numbers::ZEROS, &expected);
    assert_eq!([cost(&[]), cost(&[(4, 0)]), cost(&[(0, 15), (4, 1), (8, 1)])], [34, 3, 0]);
}

#[test]
fn the_input_is_shared_and_bounded() {
    let (numbers, start) = (&mut counting(), InputQueue::new(2, Vec::new()));
    let mut reference = start.clone();
    assert_eq!(reference.pop(numbers), Ok(101));
    let mut queue = start.clone_against(&reference);
    assert_eq!((queue == reference, queue.cost(&reference)), (false, 32));
    assert_eq!([(); 2].map(|()| queue.pop(numbers)), [Ok(101), Err(Refusal::Pop)]);
    assert_eq!((queue == reference, queue.cost(&reference)), (true, 0));
    assert_eq!([(); 2].map(|()| reference.pop(numbers)), [Ok(102), Err(Refusal::Overflow)]);
    let undone = [102, 7, 7].map(|word| reference.pop_inverse(word));
    assert_eq!((undone, reference), ([Ok(true), Ok(false), Err(Refusal::Underflow)], start));
}

#[test]
fn the_output_follows_its_reference_and_is_bounded() {
    let (numbers, start) = (&Numbers::ZEROS, OutputQueue::new(2));
    let mut reference = start.clone();
    reference.push(numbers, 1).unwrap();
    let mut queue = start.clone_against(&reference);
    assert_eq!(
        [2, 1, 0].map(|it| queue.push(numbers, it)),
        [Err(Refusal::Push), Ok(()), Err(Refusal::Push)]
    );
    assert_eq!(queue, reference);
    assert_eq!([2, 3].map(|it| reference.push(numbers, it)), [Ok(()), Err(Refusal::Overflow)]);
    assert_eq!([&start, &queue].map(|it| it.cost(&reference)), [64, 32]);
    assert_eq!([(); 3].map(|()| reference.push_inverse()), [Ok(2), Ok(1), Err(Refusal::Underflow)]);
}

#[test]
fn the_services_use_the_queues() {
    let echo = parse("li $v0, 5 \n syscall \n addu $a0, $v0, $v0 \n li $v0, 1 \n syscall").unwrap();
    let mut state = State::new(&mut Numbers(|| 21), 1);
    state.run(&mut Numbers(|| 21), echo.instructions()).unwrap();
    assert_eq!((state.world.input.popped(), state.world.output.words()), (1, &[42][..]));
    assert_eq!(state.run(&mut Numbers(|| 21), echo.instructions()), Err(Refusal::Overflow));
}

#[test]
fn an_operation_is_inverted_exactly_when_it_can_be() {
    let mut rng = fastrand::Rng::with_seed(1);
    let random = (0..40).map(|_| rng.i32(..) << rng.u32(0..32) >> rng.u32(0..32));
    let words: Vec<_> = (-3..34).chain([i32::MIN, i32::MAX]).chain(random).collect();
    for ((alu, ..), side) in
        Alu::ALL.into_iter().flat_map(|it| [(it, Side::Left), (it, Side::Right)])
    {
        for (&own, &other) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
            let apply = |own| {
                let (a, b) = side.arrange(own, other);
                alu.apply(a, b)
            };
            let found = alu.invert(side, other, apply(own));
            assert_eq!(found.map(apply), Some(apply(own)), "{alu:?} {side:?} {own} {other}");
            assert!(!alu.is_reversible() || found == Some(own));
            assert!(alu.invert(side, other, own).is_none_or(|operand| apply(operand) == own));
        }
    }
}
