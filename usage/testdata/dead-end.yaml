start: Shelf
end: Left
vars: {items: 0}
states:
  Shelf:
    arcs:
      - {do: add, to: Shelf, when: items < 3, set: {items: items + 1}}
      - {do: queue, to: Till}
  Till:   ### dead end: no arc is enabled in "Till" with items = 2, reached by add → add → queue;
    arcs:
      - {do: express, to: Left, when: items < 2}
      - {do: pay, to: Left, when: items > 2}
      - {do: bulk, to: Left, when: items > 3}   ### warning: arc "bulk" of "Till" can never be taken
