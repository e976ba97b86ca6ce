start: A
end: Z
vars: {done: false, n: 0, list: []}
states:
  A:
    arcs:
      - do: tag
        to: Z
        when: !done && n > 0      ### as a tag or an anchor.*put quotes
      - do: bare-tag
        to: Z
        when: ! done              ### as a tag or an anchor
      - do: comma
        to: Z
        set: {n: max(n, 1)}       ### splits at every comma ### does not compile
      - do: comment
        to: Z
        when: all(list, # > 0)    ### cuts the line at ' #'
      - {do: clock, to: Z, when: now() > 0}               ### there is no now
      - {do: word, to: Z, set: {n: paid}}                 ### write '"paid"' for the text
      - {do: early, to: Z, when: input.x > 0}             ### drawn only once the arc is chosen
      - {do: past, to: Z, when: old.n > 0}                ### comes before set
      - {do: slow, to: Z, expect: elapsed < 200}          ### duration\("200ms"\)
      - {do: number, to: Z, when: "1 + 1"}                ### is not true or false
      - {do: typo, to: Z, set: {dnoe: true}}              ### did you mean "done"
      - {do: field, to: Z, input: {size: 1}, expect: input.szie > 0}   ### did you mean "size"
      - {do: kind, to: Z, input: {x: {oneof: [1, 2]}}}    ### did you mean "one_of"
      - {do: range, to: Z, input: {x: {int: [3, 1]}}}     ### lower bound first
      - {do: spread, to: Z, input: {x: {normal: [0, 0]}}} ### sd above 0
      - {do: none, to: Z, input: {x: {one_of: []}}}       ### nothing to choose from
      - {do: time, to: Z, takes: 4}                       ### with a unit
      - {name: mute, to: Z, expect: n > 0}                ### would never be judged
      - {do: stride, to: Z, input: {x: {int: [1, 9], step: 2}}}   ### the only key in its map
      - {do: day, to: Z, set: {n: 2024-01-05}}            ### worked out as a number
      - {do: order, to: Z, input: {x: {expr: input.y}, y: 1}}     ### drawn in the order written
      - {do: blank, to: Z, expect: null}                  ### is not true or false
      - {do: twice, to: Z, to: A}                         ### given twice
