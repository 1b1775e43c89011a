"""Random rolls in valid notation."""

from hypothesis import strategies as st

_CHOICES = st.sampled_from(["", "", "kh1", "kl1", "dl1", "dh1", ">=2", "kh2<3"])


def expressions(dice=("2", "4", "6", "%", "F", "2!", "4!"), most=4):
    one = st.sampled_from(dice).map("d{}".format)
    several = st.builds("{}{}{}".format, st.integers(2, 3), one, _CHOICES)
    return st.recursive(
        one | several,
        lambda roll: st.one_of(
            st.builds("{}{}{}".format, roll, st.sampled_from("+-"), roll),
            st.builds("({}){}".format, roll, st.sampled_from(["+1", "*2", "/2", "*-1"])),
            st.builds("({},{}){}".format, roll, roll, _CHOICES),
        ),
        max_leaves=most,
    )
