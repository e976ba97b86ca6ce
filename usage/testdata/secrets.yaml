start: A
end: Z
secret:
  - input.user.password
  - input.cards[0].number
  - out.user?.token
  - input.user.pasword   ### nothing would be masked; did you mean "password"
states:
  A:
    arcs:
      - {do: login, to: Z, input: {user: {password: x}, cards: [{number: "1"}]}}
