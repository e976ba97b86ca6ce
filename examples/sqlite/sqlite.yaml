# An application's use of SQLite: inserts, transactions and nested savepoints.
name: sqlite
start: Autocommit
end: Closed
vars:
  rows: 0        # what SELECT count(*) should say
  committed: 0   # what a rollback goes back to
  marks: []      # the count at each open savepoint, innermost last
  depth: 0       # len(marks); guards that read only this keep the chain small
  empty: true    # unless the table is known to have a row
expect: out.rows == rows
states:
  Autocommit:
    expect: not out.in_transaction
    arcs:
      - do: insert
        to: Autocommit
        weight: 30
        input: &note
          body: {one_of: [milk, "", "it's", "x'); DROP TABLE notes; --", 日本語]}
        set: {rows: rows + 1, empty: false}
        expect: not out.refused
      - do: delete-oldest
        to: Autocommit
        weight: 10
        set: {rows: "max(rows - 1, 0)", empty: true}
      - do: begin
        to: Transaction
        weight: 50
        set: {committed: rows}
      - {do: close, to: Closed, weight: 10}
  Transaction:
    expect: out.in_transaction
    arcs:
      - do: insert
        to: Transaction
        weight: 40
        input: *note
        set: {rows: rows + 1, empty: false}
        expect: not out.refused
      - do: insert-duplicate   # refused, and the transaction goes on
        to: Transaction
        weight: 4
        when: not empty
        expect: out.refused
      - do: delete-oldest
        to: Transaction
        weight: 8
        set: {rows: "max(rows - 1, 0)", empty: true}
      - do: savepoint
        to: Transaction
        weight: 16
        when: depth < 4
        set:
          marks: concat(marks, [rows])
          depth: depth + 1
      - do: release
        to: Transaction
        weight: 8
        when: depth > 0
        set:
          marks: take(marks, depth - 1)
          depth: depth - 1
      - do: rollback-to        # the savepoint itself stays open
        to: Transaction
        weight: 8
        when: depth > 0
        set: {rows: last(marks), empty: true}
      - do: commit
        to: Autocommit
        weight: 12
        set: {marks: [], depth: 0}
      - do: rollback
        to: Autocommit
        weight: 4
        set: {rows: committed, marks: [], depth: 0, empty: true}
