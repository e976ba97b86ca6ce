# A stack gives back what was pushed last.
start: Open
mean_length: 50
vars:
  items: []
states:
  Open:
    arcs:
      - do: push
        to: Open
        weight: 3
        input: {value: {int: [0, 99]}}
        set:
          items: concat(items, [input.value])
      - do: pop
        to: Open
        weight: 2
        when: len(items) > 0
        set:
          items: items[:-1]
        expect: out == last(old.items)
