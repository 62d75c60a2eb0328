"""Java, started once, on first use and in silence; arrays moved across; Java's exceptions turned into ours."""

from wekafusion.jvm.classpath import add_classpath
from wekafusion.jvm.exceptions import translated
from wekafusion.jvm.runtime import interrupter, jclass, join, leave_thread, start
from wekafusion.jvm.transfer import java_list, to_header, to_matrix, to_rows

__all__ = [
    "add_classpath",
    "interrupter",
    "java_list",
    "jclass",
    "join",
    "leave_thread",
    "start",
    "to_header",
    "to_matrix",
    "to_rows",
    "translated",
]
