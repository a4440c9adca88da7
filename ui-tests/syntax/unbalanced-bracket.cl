// Accepted: digraphs pair with brackets, and literals and comments contain none.
int accepted(global int *p) <%
    return p<:0] + ')' + sizeof "{"; /* ( */
}

kernel void k(global int *p) {
    p[0] = max(p[1], 2; //~ E0203
    p[1] = p[2] + 1); //~ E0203
    p[2] = p[3); //~ E0203
}
} //~ E0203
