"""A small campaign for tests of typing. Nyx acted last, on Main Door."""

CAST = """
grid device Slate --ram 4
grid device Turret --firewall d6
grid device "Main Door" --firewall d4
grid script Spike --ram 2 --aggression d6
grid runner Vex --logic 20 --instinct 20 --hacking 10 --coding 10
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
grid intrude Vex Turret --aggression 1 --roll 90 --die 1 --firewall 1 --label opening
grid intrude Nyx "Main Door" --aggression 2 --roll 34 --die 5 --firewall 1
"""
